"""The shop's tables for SQLAlchemy. The sites run in a virtual environment of their own, without Tercet."""

from sqlalchemy.orm import DeclarativeBase, Mapped, mapped_column


class Base(DeclarativeBase):
    pass


class Order(Base):
    __tablename__ = "orders"

    id: Mapped[int] = mapped_column(primary_key=True)
    customer: Mapped[str]
    city: Mapped[str]
    quantity: Mapped[int]
    amount: Mapped[float]
    status: Mapped[str]
    urgent: Mapped[bool] = mapped_column(default=False)


class Payment(Base):
    __tablename__ = "payments"

    id: Mapped[int] = mapped_column(primary_key=True)
    payer: Mapped[str]
    amount: Mapped[float]
    method: Mapped[str]
    cleared: Mapped[bool] = mapped_column(default=False)
