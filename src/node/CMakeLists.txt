add_layer(node USES api)
