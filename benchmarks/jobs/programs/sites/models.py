"""The shop's tables for SQLAlchemy. The sites run in a virtual environment of their own, without Tercet."""

from decimal import Decimal

from sqlalchemy import Numeric
from sqlalchemy.orm import DeclarativeBase, Mapped, mapped_column


class Base(DeclarativeBase):
    pass


class Order(Base):
    __tablename__ = "orders"

    id: Mapped[int] = mapped_column(primary_key=True)
    customer: Mapped[str]
    city: Mapped[str]
    quantity: Mapped[int]
    amount: Mapped[Decimal] = mapped_column(Numeric(10, 2))
    status: Mapped[str]
    urgent: Mapped[bool] = mapped_column(default=False)


class Payment(Base):
    __tablename__ = "payments"

    id: Mapped[int] = mapped_column(primary_key=True)
    payer: Mapped[str]
    amount: Mapped[Decimal] = mapped_column(Numeric(10, 2))
    method: Mapped[str]
    cleared: Mapped[bool] = mapped_column(default=False)
