"""How steady this installation's facts are: audits, the drift alarm, spot checks and the dashboard."""
