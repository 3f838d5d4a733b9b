add_layer(service USES cache store redis clicks)
