"""What the owner asked to be remembered: who is who to them, and when people were born."""

from datetime import date

from sqlalchemy import Connection, delete, insert, select, update

from memexqa.catalog.schema.talk import facts
from memexqa.errors import NotFound
from memexqa.replies.answers import Fact

ME = "me"  # the relation of the owner's own name


def list_facts(connection: Connection) -> list[Fact]:
    return [_fact(**row._asdict()) for row in connection.execute(select(facts).order_by(facts.c.id))]


def births(connection: Connection) -> dict[str, date]:
    return {fact.name: fact.born for fact in list_facts(connection) if fact.born}


def set_relation(connection: Connection, name: str, relation: str) -> Fact:
    """One may have two brothers, but only one name."""
    same = facts.c.relation == relation
    connection.execute(delete(facts).where(same if relation == ME else same & (facts.c.name == name)))
    return _add(connection, name, relation, None)


def set_birth(connection: Connection, name: str, day: date | None) -> Fact | None:
    connection.execute(delete(facts).where(facts.c.name == name, facts.c.born.is_not(None)))
    return _add(connection, name, None, day) if day else None


def forget(connection: Connection, fact_id: int) -> Fact:
    fact = next((fact for fact in list_facts(connection) if fact.id == fact_id), None)
    if fact is None:
        raise NotFound(f"Nothing is remembered under the number {fact_id}.")
    connection.execute(delete(facts).where(facts.c.id == fact_id))
    return fact


def rename(connection: Connection, old: str, new: str) -> None:
    """Where both names have a fact of one kind, that of `new` stays."""
    known = list_facts(connection)
    held = {fact.relation for fact in known if fact.name == new != old}
    doubled = [fact.id for fact in known if fact.name == old and fact.relation in held]
    connection.execute(delete(facts).where(facts.c.id.in_(doubled)))
    connection.execute(update(facts).where(facts.c.name == old).values(name=new))


def _add(connection: Connection, name: str, relation: str | None, born: date | None) -> Fact:
    added = connection.execute(insert(facts).values(name=name, relation=relation, born=born).returning(facts.c.id))
    return _fact(added.scalar_one(), name, relation, born)


def _fact(id: int, name: str, relation: str | None, born: date | None) -> Fact:
    if born:
        text = f"{name} was born on {born.day} {born:%B} {born.year}."
    else:
        text = f"You are {name}." if relation == ME else f"{name} is your {relation}."
    return Fact(id, name, relation, born, text)
