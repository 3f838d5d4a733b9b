add_layer(core LIBRARIES sodium utf8proc idn2 csv murmurhash)
