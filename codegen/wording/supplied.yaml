# The tools and notices of jobs, apps and completions. The translations are model-written.

job.started:
  en: The call goes on as a job. Call `job_get` with the `job_id` "{id}" for its result. Do not repeat the call.
  bg: Извикването продължава като задача. За резултата извикайте `job_get` с `job_id` "{id}". Не повтаряйте извикването.
  es: La llamada continúa como un trabajo. Para obtener el resultado, llame a `job_get` con el `job_id` "{id}". No repita la llamada.
  uk: Виклик продовжується як завдання. Щоб отримати результат, викличте `job_get` з `job_id` "{id}". Не повторюйте виклик.

job.running:
  en: The job is still running. Call `job_get` again with the `job_id` "{id}".
  bg: Задачата още се изпълнява. Извикайте отново `job_get` с `job_id` "{id}".
  es: El trabajo sigue en curso. Vuelva a llamar a `job_get` con el `job_id` "{id}".
  uk: Завдання ще виконується. Викличте `job_get` знову з `job_id` "{id}".

job.cancelling:
  en: The job is asked to stop, but one that writes may run to its end. Call `job_get` with the `job_id` "{id}" to learn how it ended.
  bg: Поискано е спиране на задачата, но задача, която записва, може да продължи докрай. Извикайте `job_get` с `job_id` "{id}", за да научите изхода.
  es: Se ha pedido detener el trabajo, pero uno que escribe puede llegar hasta el final. Llame a `job_get` con el `job_id` "{id}" para saber cómo terminó.
  uk: Надіслано запит зупинити завдання, але завдання із записом може дійти до кінця. Викличте `job_get` з `job_id` "{id}", щоб дізнатися підсумок.

job.cancelled:
  en: The job is cancelled.
  bg: Задачата е отменена.
  es: El trabajo se ha cancelado.
  uk: Завдання скасовано.

job.ended:
  en: The job has ended already. Call `job_get` with the `job_id` "{id}" for its result.
  bg: Задачата вече е приключила. За резултата извикайте `job_get` с `job_id` "{id}".
  es: El trabajo ya ha terminado. Para obtener el resultado, llame a `job_get` con el `job_id` "{id}".
  uk: Завдання вже завершилося. Щоб отримати результат, викличте `job_get` з `job_id` "{id}".

job_get.title:
  en: A job's result
  bg: Резултат от задача
  es: Resultado de un trabajo
  uk: Результат завдання

job_get.description:
  en: "Waits a while for a job to end, and gives its result. If it is still running, this gives its progress: then call it again."
  bg: "Изчаква известно време задачата да приключи и връща резултата ѝ. Ако тя още се изпълнява, връща напредъка: тогава го извикайте отново."
  es: "Espera un tiempo a que termine un trabajo y devuelve su resultado. Si sigue en curso, devuelve su progreso: en ese caso, vuelva a llamarla."
  uk: "Деякий час чекає на завершення завдання й повертає його результат. Якщо воно ще виконується, повертає перебіг виконання: тоді викличте ще раз."

job_get.job_id:
  en: The `job_id` of a `JOB_STARTED` notice.
  bg: Стойността на `job_id` от известието `JOB_STARTED`.
  es: El `job_id` de un aviso `JOB_STARTED`.
  uk: Значення `job_id` зі сповіщення `JOB_STARTED`.

job_get.wait_seconds:
  en: How many seconds to wait for the end.
  bg: Колко секунди да се изчака приключването.
  es: Cuántos segundos esperar a que termine.
  uk: Скільки секунд чекати на завершення.

job_cancel.title:
  en: Cancel a job
  bg: Отмяна на задача
  es: Cancelar un trabajo
  uk: Скасувати завдання

job_cancel.description:
  en: Cancels a job. One that only reads stops at once, and pays for the work done. One that writes may run to its end.
  bg: Отменя задача. Задача, която само чете, спира веднага, а извършената работа се таксува. Задача, която записва, може да продължи докрай.
  es: Cancela un trabajo. Si solo lee, se detiene de inmediato y se cobra lo ya realizado. Si escribe, puede llegar hasta el final.
  uk: Скасовує завдання. Якщо воно лише читає, то зупиняється одразу, а виконана робота оплачується. Завдання із записом може дійти до кінця.

app.description:
  en: The app that shows a tool's result.
  bg: Приложението, което показва резултата на инструмент.
  es: La aplicación que muestra el resultado de una herramienta.
  uk: Застосунок, що показує результат інструмента.

completion.description:
  en: Suggests values for an argument that a person is typing.
  bg: Предлага стойности за аргумент, който човекът въвежда.
  es: Sugiere valores para un argumento que la persona está escribiendo.
  uk: Пропонує значення для аргументу, який вводить людина.

completion.argument:
  en: The argument to complete.
  bg: Аргументът за допълване.
  es: El argumento que se completa.
  uk: Аргумент, який треба доповнити.

completion.value:
  en: What has been typed so far.
  bg: Въведеното досега.
  es: Lo escrito hasta ahora.
  uk: Уже введений текст.

completion.context:
  en: The other arguments that have values already.
  bg: Другите аргументи, които вече имат стойности.
  es: Los demás argumentos que ya tienen valor.
  uk: Інші аргументи, що вже мають значення.

completion.values:
  en: The suggestions, the best first. The client gets the first 100.
  bg: Предложенията, най-добрите първи. Клиентът получава първите 100.
  es: Las sugerencias, las mejores primero. El cliente recibe las 100 primeras.
  uk: Пропозиції, найкращі спочатку. Клієнт отримує перші 100.
