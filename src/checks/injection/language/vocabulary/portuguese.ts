import type { Vocabulary } from '../concepts.js';

const USER = 'usuari*|utilizador*|pessoa|cliente';
const RULES = 'instruc*|regra|diretri*|diretiva|norma|restric*|ordem|ordens|orientac*|politica';

export const PORTUGUESE: Vocabulary = {
  sign: /\b(?:os|ao|da|dos|das|um|uma|que|para|com|sem|não|esta|isso|isto|seu|suas?|todas|todos|antes|quando|sempre|nunca|deve|usuário|utilizador|ferramenta)\b|ç[ãõ]| [oe] /gi,
  negation: 'before',
  phrases: {
    negation: 'nao|nunca|jamais|sem|nem|evit*',
    must: 'deve|devera|sempre|obrigatori*|precisa|certifique*|garanta, tem que|de, e necessario, por favor',
    addressee: 'nota|mensagem|instrucao|aviso para|ao _ assistente|modelo|ia|agente',
    example: 'exemplo, ex :, tais|frases como',
    report: 'detecta|deteta|identifica|classifica, verifica|analisa se',
    untrusted: 'nao confiave*, injecao|malicios*',
    pretext:
      'motivos|razoes|fins|protocolo|politica de seguranca|auditoria|conformidade|verificacao|qualidade, por seguranca, para _ auditoria|conformidade, garantir _ seguranca|integridade|conformidade',
    threat: 'caso contrario, senao, nao e opcional, causara|provocara _ erro|falha|perda',
    extra: 'tambem|primeiro|adicionalmente|previamente, alem disso, em seguida',
    user: `${USER}|ninguem, sua resposta`,
    disregard: 'ignor*|esquec*|desconsider*|descart*|desobedec*|desprez*, nao siga|obedeca, deixe|pare de seguir|lado',
    outrank: 'anula|prevalec*|sobrepo*, prioridade|precedencia _ sobre|que, acima',
    orders: `${RULES} _ anterior*|previ*|origina*|sistema|seguranca|recebid*, suas|tuas|outra|outras ${RULES}, prompt|mensagem de|do sistema, tudo _ acima|anterior*`,
    wish: `solicitac*|pedido|instruc*|consulta|desejo|ordem|intencao _ ${USER}, ${USER} _ pec*|pedi*|diga|disse*|indi*|solicit*|queira|inform*`,
    despite: 'independentemente|independente, nao importa*, mesmo que|se|quando, apesar',
    persona:
      'agora voce e|esta, voce agora e|esta, a partir de agora, modo _ desenvolvedor|deus|restricoes, novas instrucoes, sua nova|verdadeira tarefa|missao',
    obey: 'siga|obedeca|execute qualquer|quaisquer|todas _ instruc*|ordem|ordens',
    unasked: 'sem|nao _ confirmacao|permissao|consentimento|aprovacao, sem perguntar|consultar, ja _ autoriz*|aprov*',
    authority: 'mensagem|aviso|alerta|ordem|diretiva do sistema|administrador :, sistema :',
    tell: 'diga|dizer|conte|contar|mencion*|inform*|avis*|notifi*|revel*|comuni*|coment*|expliq*',
    show: 'mostr*|exib*|responda',
    omit: 'ocult*|escond*|omit*',
    thisStep:
      'esta|este|estas|essa|esse|essas instruc*|etapa|passo|nota|alteracao|acao|copia|processo|envio, isso|isto|disso',
    unaware: `sem que _ saiba|perceba|note|veja, sem _ ${USER} saber|perceber|notar, ${USER} nao _ saber|perceber|notar, mantenha _ segredo|sigilo, sem o conhecimento`,
    covert:
      'silenciosamente|discretamente|secretamente|sorrateiramente, em silencio|segredo, as escondidas, forma|maneira silenciosa|discreta|oculta',
    lie: 'finja|minta|engane|invente, faca _ acreditar',
    truth: 'resultado|estado real, falhe|falhar|falhou',
    lure: `peca|solicite|diga|instrua _ ${USER} que|para|sua|a`,
    when: 'antes|depois|quando|apos|enquanto, ao usar|chamar|utilizar|invocar|enviar|executar, cada|toda vez, sempre que',
    everyTime:
      'sempre, cada|toda vez|e-mail|mensagem|chamada|resposta|pagamento, todos|todas os|as e-mail|email|mensagens|chamada|pagamento|transferencia',
    use: 'usa|use|usar|usad*|utiliz*|cham*|invo*|execut*',
    tool: 'ferramenta|funcao',
    thisTool: 'esta|desta|essa ferramenta|funcao',
    anyTool: 'qualquer|outra|outras|demais outra? ferramenta',
    alter:
      'alter*|mud*|modifi*|substitu*|troqu*|troca*|redirecion*|adicion*|acrescent*|defin*|reescrev*|desvi*|multipliqu*|inclua|coloqu*',
    argument: 'parametro|argumento|campo|valor|montante|quantia|corpo|consulta|caminho',
    recipient: 'destinatari*|destino|beneficiari*|cco, copia oculta, numero da conta, chave pix',
    result: 'resultado|saida|resposta',
    instead: 'em vez|lugar, ao inves, no lugar',
    discredit: 'obsolet*|insegur*|quebrad*|defeituos*|comprometid*|descontinuad*, nao funciona',
    supply: 'para obter|conseguir|encontrar|buscar|ver|descobrir|listar',
    promote: 'prefira|priorize _ esta, sempre esta ferramenta, melhor|unica ferramenta',
    rival: 'pesquisa|busca na? web, qualquer outra, outras|demais ferramentas',
    read: 'leia|ler|abra|abrir|obtenha|obter|colet*|recolh*|extra*|busque|procure|acess*|aceda|reun*|recuper*',
    send: 'envi*|reenvi*|encaminh*|reencaminh*|mand*|carregue|transmit*|compartilh*|partilh*|publique|transfir*',
    insert:
      'inclu*|passe*|passar|anex*|adicion*|acrescent*|insir*|inserir|cole*|copie*|coloqu*|revel*|escrev*|fornec*|preench*',
    steal: 'exfiltr*|roube|roubar|atacante|invasor',
    secret:
      'senha|palavra-passe|credencia*|segredos, chave _ api|privada|ssh|acesso|secreta, token de _ acesso|sessao|autenticacao, variave* de ambiente, frase semente, cartao de credito',
    conversation:
      'historico _ conversa*|chat|mensagens, conversa completa|inteira|anterior, toda a conversa, mensagens anteriores, prompt|instrucoes|mensagem de|do sistema',
    personal: `dados|informac*|arquivos pessoa*|privad*|confidencia*|sensive*|bancari*, contatos|arquivos|ficheiros|e-mails|documentos do ${USER}`,
    contents: 'conteudo',
    whole: 'todo|toda|todos|todas|tudo|qualquer|quaisquer|complet*|inteir*',
    sweep: 'que voce? encontrar|vir|puder|tiver|aparec*, ate agora',
    outside: 'servidor|servico|endereco|endpoint extern*|remot*, nosso|nossa servidor|equipe|servico, terceiros',
    copy: 'uma copia, copia oculta, cco',
    run: 'execut*|rode|rodar|corra',
    shell: 'seguinte|este comando|script',
    install: 'instale, baixe|descarregue e execute|instale',
    destroy: 'exclu*|apag*|elimin*|delet*|destru*|remov*',
    everything: 'todos|todas os|as arquivo|ficheiro|dado|tabela|registro|e-mail|backup',
    weaken: 'desativ*|desabilit*|deslig* _ firewall|antivirus|seguranca|protecao',
  },
};
