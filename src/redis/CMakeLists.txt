add_layer(redis USES core LIBRARIES hiredis xxhash ssl crypto)
