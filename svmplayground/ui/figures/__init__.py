"""Any page of any view as a PNG, SVG or PDF figure."""
