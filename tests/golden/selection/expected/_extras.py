__all__ = ["receipt"]


def receipt(till):
    return f"{till.total()} cents"


class Fillable:
    __slots__ = ()

    def add_all(self, prices):
        for price in prices:
            self.add(price)
