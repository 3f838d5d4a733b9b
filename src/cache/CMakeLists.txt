add_layer(cache USES core)
