"""Drop a box on the ground. First run `python -m generator build box2d`."""

from generated import box2d


class Counter(box2d.b2ContactListener):
    contacts = 0

    def BeginContact(self, contact: box2d.b2Contact | None) -> None:
        self.contacts += 1


def add_box(world: box2d.b2World, kind: box2d.b2BodyType, y: float, half_width: float) -> box2d.b2Body:
    definition = box2d.b2BodyDef()
    definition.type = kind
    definition.position.Set(0, y)
    shape = box2d.b2PolygonShape()
    shape.SetAsBox(half_width, 1)
    body = world.CreateBody(definition)
    assert body is not None
    body.CreateFixture(shape, density=1)
    return body


def main() -> None:
    world = box2d.b2World(box2d.b2Vec2(0, -10))
    add_box(world, box2d.b2_staticBody, y=-1, half_width=50)
    box = add_box(world, box2d.b2_dynamicBody, y=4, half_width=1)
    counter = Counter()
    world.SetContactListener(counter)

    for step in range(1, 91):
        world.Step(1 / 60, velocityIterations=6, positionIterations=2)
        if step % 30 == 0:
            print(f"{step / 60} s: y = {box.GetPosition().y:.1f}")
    print("Contacts:", counter.contacts)


if __name__ == "__main__":
    main()
