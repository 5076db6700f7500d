import gc

import pytest
from library_support import example_output, isolated, with_preset, without_preset

import cxxmirror


@pytest.fixture
def b2():
    return with_preset("box2d")


@pytest.fixture(params=[with_preset, without_preset])
def either(request):
    return request.param("box2d")


def add_box(b2, world, y, half_width, kind):
    definition, shape = b2.b2BodyDef(), b2.b2PolygonShape()
    definition.type = kind
    definition.position.Set(0, y)
    shape.SetAsBox(half_width, 1)
    body = world.CreateBody(definition)
    body.CreateFixture(shape, 1)
    return body


def scene(b2):
    world = b2.b2World(b2.b2Vec2(0, -10))
    add_box(b2, world, -1, 50, b2.b2_staticBody)
    return world, add_box(b2, world, 4, 1, b2.b2_dynamicBody)


def settle(world):
    for _ in range(120):
        world.Step(1 / 60, 6, 2)


def listen(b2, world, action):
    class Listener(b2.b2ContactListener):
        def BeginContact(self, contact):
            action(contact)

    world.SetContactListener(Listener())
    gc.collect()


@isolated
def test_a_box_lands_and_its_contact_is_counted(either):
    world, box = scene(either)
    contacts = []
    listen(either, world, lambda contact: contacts.append(contact.GetFixtureB().GetBody() == box))
    settle(world)
    del world
    gc.collect()
    assert (box.GetPosition().x, box.GetPosition().y) == pytest.approx((0, 1), abs=0.02)
    assert contacts == [True]


@isolated
def test_stepping_goes_on_after_a_listener_raises(b2):
    world, box = scene(b2)
    listen(b2, world, lambda contact: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        settle(world)
    assert not world.IsLocked()
    settle(world)
    assert box.GetPosition().y == pytest.approx(1, abs=0.02)


@isolated
def test_a_locked_world_refuses_changes(b2):
    world, box = scene(b2)
    listen(b2, world, lambda contact: world.DestroyBody(box))
    with pytest.raises(RuntimeError, match="locked"):
        settle(world)
    assert (world.GetBodyCount(), box.GetMass()) == (2, 4)


@isolated
def test_a_contact_is_only_lent(either):
    world, _ = scene(either)
    contacts = []
    listen(either, world, contacts.append)
    settle(world)
    with pytest.raises(ValueError):
        contacts[0].IsTouching()


@isolated
def test_a_destroyed_body_raises(b2):
    world, box = scene(b2)
    world.DestroyBody(box)
    for use in (box.GetPosition, lambda: world.DestroyBody(box)):
        with pytest.raises(ValueError):
            use()
    assert world.GetBodyCount() == 1


@isolated
def test_a_query_collects_fixtures(b2):
    world, box = scene(b2)
    found = []

    class Query(b2.b2QueryCallback):
        def ReportFixture(self, fixture):
            found.append(fixture)
            return True

    area = b2.b2AABB()
    area.lowerBound, area.upperBound = b2.b2Vec2(-1, 3), b2.b2Vec2(1, 5)
    world.QueryAABB(Query(), area)
    assert [each.GetBody() for each in found] == [box]
    assert type(found[0].GetShape()) is b2.b2PolygonShape


@isolated
def test_a_joint_holds_a_box_up(either):
    world, box = scene(either)
    definition = either.b2RevoluteJointDef()
    definition.Initialize(box.GetNext(), box, box.GetPosition())
    joint = world.CreateJoint(definition)
    settle(world)
    assert (type(joint), box.GetPosition().y) == (either.b2RevoluteJoint, pytest.approx(4))
    world.DestroyJoint(joint)
    assert world.GetJointCount() == 0


@isolated
def test_a_fixture_definition_keeps_its_shape(either):
    _, box = scene(either)
    definition, shape = either.b2FixtureDef(), either.b2CircleShape()
    shape.m_radius = 2
    definition.shape = shape
    del shape
    gc.collect()
    assert box.CreateFixture(definition).GetShape().m_radius == 2


@isolated
def test_creating_bodies_does_not_pile_up_their_definitions(b2):
    world, _ = scene(b2)
    for _ in range(50):
        world.DestroyBody(add_box(b2, world, 9, 1, b2.b2_dynamicBody))
    gc.collect()
    assert not [each for each in gc.get_objects() if type(each) in (b2.b2BodyDef, b2.b2PolygonShape)]


@isolated
def test_a_polygon_from_a_native_array(b2):
    points, shape = cxxmirror.array(b2.b2Vec2, 3), b2.b2PolygonShape()
    for i in range(3):
        points.getPointer(i).SetZero()
    with pytest.raises(ValueError, match="area"):
        shape.Set(points, 3)
    points.getPointer(1).Set(3, 0)
    points.getPointer(2).Set(0, 3)
    with pytest.raises((ValueError, IndexError)):
        shape.Set(points, 4)
    shape.Set(points, 3)
    assert (shape.m_centroid.x, shape.m_centroid.y) == pytest.approx((1, 1))


@isolated
def test_a_polygon_from_a_list(b2):
    shape = b2.b2PolygonShape()
    shape.Set([b2.b2Vec2(0, 0), b2.b2Vec2(3, 0), b2.b2Vec2(0, 3)], 3)
    assert shape.m_count == 3


@isolated
def test_what_box2d_would_assert_raises(b2):
    world, box = scene(b2)
    lost = b2.b2BodyDef()
    lost.angle = float("nan")
    for mistake in (
        lambda: world.CreateBody(None),
        lambda: world.CreateBody(lost),
        lambda: world.CreateJoint(b2.b2RevoluteJointDef()),
        lambda: scene(b2)[0].DestroyBody(box),
        lambda: box.CreateFixture(b2.b2FixtureDef()),
        lambda: box.CreateFixture(b2.b2PolygonShape(), 1),
        lambda: box.GetNext().DestroyFixture(box.GetFixtureList()),
        lambda: box.GetFixtureList().SetDensity(-1),
        lambda: b2.b2PolygonShape().SetAsBox(0, 1),
    ):
        with pytest.raises(ValueError):
            mistake()


def test_the_example():
    assert example_output("box2d_drop", "box2d") == [
        "0.5 s: y = 2.7",
        "1.0 s: y = 1.0",
        "1.5 s: y = 1.0",
        "Contacts: 1",
    ]
