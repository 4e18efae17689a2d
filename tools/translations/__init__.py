"""Keep the catalogues in translations/ in step with the English."""
