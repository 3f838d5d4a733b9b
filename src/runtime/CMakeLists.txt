add_layer(runtime USES core)
