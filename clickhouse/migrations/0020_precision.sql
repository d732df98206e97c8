-- What our own server says of how it runs a model. A name is bound to its precision, and not to the libraries.
ALTER TABLE model_bindings
    ADD COLUMN IF NOT EXISTS precision String,
    ADD COLUMN IF NOT EXISTS libraries String
