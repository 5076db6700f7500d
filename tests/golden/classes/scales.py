class Scales:
    __slots__ = ()

    @classmethod
    def from_kilograms(cls, kilograms):
        return cls(float(kilograms * 1000))
