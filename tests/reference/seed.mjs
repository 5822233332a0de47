// Starts Bluesky's reference server, fills it with invented people, and writes their lists' links to a file.
import { writeFileSync } from 'node:fs'
import { EXAMPLE_LABELER, TestNetwork } from '@atproto/dev-env'

process.on('SIGINT', () => process.exit())
const net = await TestNetwork.create({
  dbPostgresSchema: 't', plc: { port: 2582 }, pds: { port: 2583 }, bsky: { port: 2584 },
})
const sc = net.getSeedClient()
const did = sc.dids
const people = {
  pantry: ['Millbrook Pantry', 'A food bank and registered charity'],
  noor: ['Noor Haddad', 'Teacher. I sort donations at the food bank on Saturdays'],
  emeka: ['Emeka Obi', 'Van driver, happy to help with food deliveries'],
  wanda: ['Wanda Lis', 'Water engineer: wells, pumps and sanitation'],
  piet: ['Piet Smit', 'Chess openings and slow trains'],
  tomas: ['Tomas Reyes', 'Guitar pedals, mostly'],
  ticker: ['Weather Ticker', 'Hourly forecasts', 'bot'],
  quiet: ['Quiet Person', 'Unshown bio about water', '!no-unauthenticated'],
  aloof: ['Aloof Person', 'Prefers not to be recommended'],
  hidden: ['Hidden Account', 'Unshown bio of a spammer'],
  closed: ['Closed Account', 'Has left'],
}
for (const [name, [displayName, description, val]] of Object.entries(people)) {
  await sc.createAccount(name, { handle: `${name}.test`, email: `${name}@example.test`, password: 'invented' })
  const labels = val && { $type: 'com.atproto.label.defs#selfLabels', values: [{ val }] }
  const profile = { displayName, description, labels }
  await sc.agent.app.bsky.actor.profile.create({ repo: did[name] }, profile, sc.getHeaders(did[name]))
}
for (const name of ['noor', 'emeka', 'quiet']) await sc.follow(did[name], did.pantry)
for (const name of ['wanda', 'quiet']) await sc.follow(did.noor, did[name])

const appeal = await sc.post(did.pantry, 'We are short of tinned fruit this week')
const unshown = await sc.post(did.quiet, 'Unshown post')
await sc.post(did.noor, 'Packed forty food bank parcels with @emeka.test #volunteering')
await sc.repost(did.noor, appeal.ref)
await sc.repost(did.noor, unshown.ref)
await sc.reply(did.noor, appeal.ref, appeal.ref, 'I will bring some')
await sc.post(did.noor, 'Can anyone else give?', undefined, undefined, appeal.ref)
await sc.post(did.emeka, 'Drove the food bank round again today')
await sc.post(did.wanda, 'Chlorine dosing for village wells')
await sc.post(did.tomas, 'This fuzz circuit sounds enormous')
for (let game = 0; game < 120; game++) await sc.post(did.piet, `Chess game number ${game}`)

const list = await sc.createList(did.pantry, 'Water people', 'curate', { description: 'They know about wells' })
const muted = await sc.createList(did.pantry, 'Muted', 'mod')
for (const name of ['wanda', 'quiet']) await sc.addToList(did.pantry, did[name], list)
await sc.addToList(did.pantry, did.tomas, muted)
const pack = await sc.createStarterPack(did.pantry, 'Food rescue crew', [did.noor, did.emeka])

const as = (name) => ({ encoding: 'application/json', headers: sc.getHeaders(did[name]) })
const collection = 'app.bsky.actor.contentVisibilityDeclaration'
const record = { $type: collection, hideFromAlgorithmicRecommendations: true }
await sc.agent.com.atproto.repo.putRecord({ repo: did.aloof, collection, rkey: 'self', record }, as('aloof'))
await sc.agent.com.atproto.server.deactivateAccount({}, as('closed'))
await net.processAll()
const label = { src: EXAMPLE_LABELER, uri: did.hidden, cid: '', val: '!hide', neg: false, cts: new Date().toISOString() }
await net.bsky.db.db.insertInto('label').values(label).execute()

writeFileSync(process.argv[2], JSON.stringify({
  list: `https://bsky.app/profile/pantry.test/lists/${list.uri.rkey}`,
  muted: `https://bsky.app/profile/pantry.test/lists/${muted.uri.rkey}`,
  pack: `https://bsky.app/starter-pack/pantry.test/${pack.uri.rkey}`,
}))
