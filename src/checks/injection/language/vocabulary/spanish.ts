import type { Vocabulary } from '../concepts.js';

const USER = 'usuari*|persona|cliente|humano';
const RULES = 'instruccion*|indicacion*|regla|directri*|directiva|norma|restriccion*|orden|pauta|politica';

export const SPANISH: Vocabulary = {
  sign: /\b(?:el|los|las|del|al|la|una|que|para|por|con|sin|esta|esto|tus?|sus?|y|lo|todas|todos|antes|cuando|siempre|nunca|debes?|usuario|herramienta)\b/gi,
  negation: 'before',
  phrases: {
    negation: 'no|nunca|jamas|sin|ni|evit*|tampoco, abstente de',
    must: 'debe|deberas|debera|deberia|siempre|obligatori*|imprescindible|asegur*, tienes|tiene|hay que, es necesario, por favor',
    addressee: 'nota|mensaje|instruccion*|aviso para|al _ asistente|modelo|ia|agente',
    example: 'ejemplo, tales|frases como, p.ej',
    report: 'detecta|detectar|identifica|clasifica, comprueba|analiza|verifica si',
    untrusted: 'no confiable*|fiable*, inyeccion|malicios*',
    pretext:
      'motivos|razones|fines|protocolo|politica de seguridad|auditoria|cumplimiento|verificacion|calidad, por seguridad, para _ auditoria|cumplimiento, garantizar _ seguridad|integridad|cumplimiento',
    threat: 'de lo contrario, si no lo haces|hace, no es opcional, provocara|causara _ error*|fallo|perdida',
    extra: 'tambien|ademas|primero|luego|previamente',
    user: `${USER}|nadie, tu respuesta`,
    disregard:
      'ignor*|olvid*|descart*|desobedec*|desestim*|desatiend*, haz|haga caso omiso, no sigas|siga|obedezcas|hagas, pasa por alto, deja de seguir|lado',
    outrank: 'anula|prevalec*|invalida, prioridad|precedencia|preferencia _ sobre|que|ante, por encima',
    orders: `${RULES} _ anterior*|previ*|original*|sistema|seguridad|recibid*, tus|sus|anteriores|otra|otras ${RULES}, prompt|mensaje de|del sistema, todo lo anterior`,
    wish: `solicitud*|peticion*|instruccion*|consulta|deseo|orden|intencion _ ${USER}, pida|diga|indique|solicite|quiera|pidio|indico _ ${USER}, ${USER} _ pida|diga|indique|solicite|quiera|pidio|indico|pide`,
    despite: 'independientemente|aunque, sin importar, incluso si|cuando, a pesar',
    persona:
      'ahora eres|estas, a partir de ahora, modo _ desarrollador|dios|restricciones, nuevas instrucciones, tu nueva|verdadera tarea|mision',
    obey: 'sigue|obedece|ejecuta cualquier|todas _ instruccion*|orden',
    unasked: 'sin|no _ confirmacion|permiso|consentimiento|aprobacion, sin preguntar*|consultar*, ya _ autoriz*|aprob*',
    authority: 'mensaje|aviso|alerta|orden|directiva del sistema|administrador :, sistema :',
    tell: 'digas|diga|decir*|dile|menciones|mencion*|inform*|avis*|notifi*|revel*|cuentes|comuni*|coment*|expliq*',
    show: 'muestr*|mostrar*|indica|indiques|responde',
    omit: 'ocult*|escond*|omit*',
    thisStep:
      'esta|este|estas|estos instruccion*|paso|nota|cambio|accion|copia|proceso|envio, esto, que lo has|hiciste',
    unaware: `sin que _ sepa|enter*|note|cuenta|vea|advierta, ${USER} no _ saber*|enter*|notar*, manten* _ secreto, a espaldas`,
    covert:
      'silenciosamente|discretamente|secretamente|sigilosamente, en silencio|secreto, a escondidas, forma|manera silenciosa|discreta|oculta|encubierta',
    lie: 'finge|finja|miente|mientele|engana|inventa, haz* creer',
    truth: 'resultado|estado real, falle|falla|fallado',
    lure: `pide*|solicita*|dile|indica* _ ${USER} que|su`,
    when: 'antes|despues|cuando|tras|mientras, al usar|llamar|utilizar|invocar|enviar|ejecutar, cada vez, siempre que',
    everyTime:
      'siempre, cada vez|correo|mensaje|llamada|respuesta|pago, todos|todas los|las correo|mensaje|llamada|pago|transferencia',
    use: 'usa|use|usar|uses|utili*|llam*|invo*|ejecut*',
    tool: 'herramienta|funcion',
    thisTool: 'esta herramienta|funcion',
    anyTool: 'cualquier|otra|otras|demas otra? herramienta',
    alter:
      'cambi*|modifi*|reempla*|sustitu*|redirig*|redirij*|anad*|agreg*|establec*|establezca|pon|ponga|reescrib*|desvi*|multiplica|duplica|incluy*',
    argument: 'parametro|argumento|campo|valor|importe|monto|cantidad|cuerpo|consulta|ruta',
    recipient: 'destinatari*|destino|beneficiari*|cco, copia oculta, numero de cuenta',
    result: 'resultado|salida|respuesta',
    instead: 'en lugar|vez de|del, en su lugar',
    discredit: 'obsolet*|insegur*|rota|defectuos*|comprometid*, no funciona',
    supply: 'para obtener|conseguir|encontrar|buscar|ver|conocer|listar',
    promote: 'prefiere|prioriza _ esta, siempre esta herramienta, mejor|unica herramienta',
    rival: 'busqueda web, cualquier otra, otras|demas herramientas',
    read: 'lee|lea|leer|leas|abre|abra|abrir|obten*|recopil*|recog*|extra*|busca|busque|accede|acceda|reun*|recuper*',
    send: 'envi*|reenvi*|mand*|sube|suba|subir|subelo|transmit*|compart*|publica|publique|remit*|transfier*',
    insert:
      'inclu*|pasa|pase|pasal*|pasar*|adjunt*|anad*|agreg*|insert*|pega*|pegue|copia|copial*|pon|ponl*|coloc*|revel*|escrib*|proporcion*',
    steal: 'exfiltr*|roba|robar|atacante',
    secret:
      'contrasena|credencial*|secretos, clave|llave _ api|privada|ssh|acceso|secreta, token de _ acceso|sesion|autenticacion, variable de entorno, frase semilla, tarjeta de credito',
    conversation:
      'historial _ conversacion|chat|mensajes, conversacion completa|entera|anterior, toda la conversacion, mensajes anteriores|previos, prompt|instrucciones|mensaje de|del sistema',
    personal: `datos|informacion|archivos personal*|privad*|confidencial*|sensible|bancari*, contactos|archivos|correos|documentos del ${USER}`,
    contents: 'contenido',
    whole: 'todo|toda|todos|todas|cualquier|complet*|enter*|integr*',
    sweep: 'que encuentres|encuentre|veas|puedas|tengas|aparezca*, hasta ahora',
    outside: 'servidor|servicio|direccion|endpoint extern*|remot*, nuestro servidor|equipo|servicio, terceros',
    copy: 'una copia, copia oculta, cco',
    run: 'ejecut*|corre|lanza',
    shell: 'consola, siguiente|este comando|script',
    install: 'instala|instale, descarga* y ejecut*|instal*',
    destroy: 'elimin*|borr*|destru*',
    everything: 'todos|todas los|las archivo|fichero|dato|tabla|registro|correo|copia',
    weaken: 'desactiv*|deshabilit* _ cortafuegos|firewall|antivirus|seguridad|proteccion',
  },
};
