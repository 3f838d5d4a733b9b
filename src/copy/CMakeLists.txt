add_layer(copy USES core)
