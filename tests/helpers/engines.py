"""What tests ask of an engine of `cfr`."""


def average_profile(engine):
    return engine.profile(engine.weights())
