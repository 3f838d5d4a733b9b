add_layer(core LIBRARIES sodium argon2 utf8proc idn2 murmurhash psl)
