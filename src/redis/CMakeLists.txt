add_layer(redis USES runtime cache LIBRARIES hiredis xxhash ssl crypto)
