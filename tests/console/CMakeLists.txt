whatsit_pytest(console_routes test_routes.py test_guards.py)
whatsit_pytest(console_in_browser test_journeys.py test_pictures.py)
