"""Who is likely to volunteer: Song, Ming, Nie, Zhao and Chua (ACM TOIS, 2016), and a default that does better."""

from core.volunteers.cause import with_cause
from core.volunteers.fit import Settings, fit_volunteers
from core.volunteers.result import CAN_CONTACT, FACTORS, Fit

__all__ = ["CAN_CONTACT", "FACTORS", "Fit", "Settings", "fit_volunteers", "with_cause"]
