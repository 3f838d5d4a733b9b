add_layer(dashboard USES core)
