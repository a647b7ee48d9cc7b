"""TBC and TYR files, the tyres of rFactor, Automobilista and Race 07."""
