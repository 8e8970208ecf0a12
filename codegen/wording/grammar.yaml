# How each language counts things. Model-written.
#
# A unit lists its plural forms between `|`, in the order that `plural.rule` numbers them.
# `.acc` and `.gen` are its accusative and genitive.

plural.rule:
  en: n != 1
  bg: n != 1
  es: n != 1
  uk: "n%10==1 && n%100!=11 ? 0 : n%10>=2 && n%10<=4 && (n%100<12 || n%100>14) ? 1 : 2"
unit.second.fraction: {en: seconds, bg: секунди, es: segundos, uk: секунди}

unit.millisecond: {en: millisecond|milliseconds, bg: милисекунда|милисекунди, es: milisegundo|milisegundos, uk: мілісекунда|мілісекунди|мілісекунд}
unit.millisecond.acc: {en: millisecond|milliseconds, bg: милисекунда|милисекунди, es: milisegundo|milisegundos, uk: мілісекунду|мілісекунди|мілісекунд}
unit.millisecond.gen: {en: millisecond|milliseconds, bg: милисекунда|милисекунди, es: milisegundo|milisegundos, uk: мілісекунди|мілісекунд|мілісекунд}

unit.second: {en: second|seconds, bg: секунда|секунди, es: segundo|segundos, uk: секунда|секунди|секунд}
unit.second.acc: {en: second|seconds, bg: секунда|секунди, es: segundo|segundos, uk: секунду|секунди|секунд}
unit.second.gen: {en: second|seconds, bg: секунда|секунди, es: segundo|segundos, uk: секунди|секунд|секунд}

unit.minute: {en: minute|minutes, bg: минута|минути, es: minuto|minutos, uk: хвилина|хвилини|хвилин}
unit.minute.acc: {en: minute|minutes, bg: минута|минути, es: minuto|minutos, uk: хвилину|хвилини|хвилин}
unit.minute.gen: {en: minute|minutes, bg: минута|минути, es: minuto|minutos, uk: хвилини|хвилин|хвилин}

unit.hour: {en: hour|hours, bg: час|часа, es: hora|horas, uk: година|години|годин}
unit.hour.acc: {en: hour|hours, bg: час|часа, es: hora|horas, uk: годину|години|годин}
unit.hour.gen: {en: hour|hours, bg: час|часа, es: hora|horas, uk: години|годин|годин}

unit.day: {en: day|days, bg: ден|дни, es: día|días, uk: день|дні|днів}
unit.day.acc: {en: day|days, bg: ден|дни, es: día|días, uk: день|дні|днів}
unit.day.gen: {en: day|days, bg: ден|дни, es: día|días, uk: дня|днів|днів}

unit.call: {en: call|calls, bg: извикване|извиквания, es: llamada|llamadas, uk: виклик|виклики|викликів}
unit.call.acc: {en: call|calls, bg: извикване|извиквания, es: llamada|llamadas, uk: виклик|виклики|викликів}
unit.call.gen: {en: call|calls, bg: извикване|извиквания, es: llamada|llamadas, uk: виклику|викликів|викликів}

unit.credit: {en: credit|credits, bg: кредит|кредита, es: crédito|créditos, uk: кредит|кредити|кредитів}
unit.credit.acc: {en: credit|credits, bg: кредит|кредита, es: crédito|créditos, uk: кредит|кредити|кредитів}
unit.credit.gen: {en: credit|credits, bg: кредит|кредита, es: crédito|créditos, uk: кредиту|кредитів|кредитів}
