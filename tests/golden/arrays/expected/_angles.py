class Degrees(float):
    @classmethod
    def from_cpp(cls, turns):
        return cls(360 * turns)

    @staticmethod
    def to_cpp(value):
        return value / 360 if isinstance(value, Degrees) else NotImplemented
