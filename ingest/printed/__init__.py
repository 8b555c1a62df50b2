"""Printed text: signs, menus, receipts, screenshots and title cards."""
