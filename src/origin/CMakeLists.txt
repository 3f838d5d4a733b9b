add_layer(origin USES cache runtime store LIBRARIES curl)
