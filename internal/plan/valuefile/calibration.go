package valuefile

// Calibration turns the general value's chance, which is that of a player who does not search, into the
// chance that search wins. It has the coefficients of a logistic regression, which package forecast defines.
type Calibration [10]float32
