name: expose
description: Has a fixed price, and spends one quota or two.
effect: read
credits: 5
spends: [exposures, {quota: spectra, when: {spectrum: true}}]
input:
  properties: {spectrum: {type: boolean, default: false}}
  additionalProperties: true
errors: [CLOUDY]
