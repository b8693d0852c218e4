"""The words that settings and options choose between. Importing this loads nothing heavy."""

from typing import Literal

SignalsName = Literal["expression", "behaviour", "participation"]
IndexName = Literal["attention", "paper"]
DetectorName = Literal["blazeface", "haar", "faster-rcnn"]
SensitivityName = Literal["low", "normal", "high"]
ReportFormat = Literal["html", "json", "csv"]
