add_layer(api USES service transfer LIBRARIES qrencode png)
list_files_to_embed(parts ${CMAKE_CURRENT_SOURCE_DIR}/rest/openapi)
embed_files(shortlink_api openapi_files ${parts})
