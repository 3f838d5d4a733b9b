add_layer(api USES service dashboard LIBRARIES qrencode png)
list_files_to_embed(parts ${CMAKE_CURRENT_SOURCE_DIR}/openapi)
embed_files(shortlink_api openapi_files ${parts})
