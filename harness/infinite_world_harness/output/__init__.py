"""Findings are written as tables, pages, plots and review sheets."""
