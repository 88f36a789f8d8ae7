<?php

declare(strict_types=1);

namespace QueenMonitor\Native;

use Illuminate\Support\Carbon;
use QueenMonitor\Native\Answers\Refreshed;
use QueenMonitor\Native\Answers\TypedAnswers;

/** Asks the extension. Make one for each command or request: it brings the numbers up to date once. */
final class Reports
{
    use TypedAnswers;

    /** These requests do not read what workers publish, so they need no refresh first. */
    private const WITHOUT_REFRESH = [
        'backlog',
        'broker_queues',
        'supervisors',
        'health',
        'applications',
        'tables',
        'monitored_tags',
        'arguments',
        'range',
        'lock_claims',
        'actions',
        'record_action',
        'stop_action',
        'note_progress',
        'claim',
        'claims',
        'send_form',
        'answer_form',
        // These are answered while the store is down too. The judge's caller has refreshed already.
        'watched_queues',
        'judge',
        'check',
        'settle',
        'alerts',
        'silence',
        'unsilence',
        'acknowledge',
        'close_incident',
    ];

    /** These are answered from the history or from what they are given, so a store that is down does not stop them. */
    private const DESPITE_AN_OUTAGE = ['history', 'job', 'copies', 'failed_jobs', 'drain', 'batches'];

    private bool $isConfigured = false;

    /** @var list<string>|Unavailable|null */
    private array|Unavailable|null $refreshed = null;

    public function __construct(
        private readonly Extension $extension,
        private readonly Channel $channel,
    ) {}

    /**
     * The answer as its JSON has it. To read one, use the typed method of the same name.
     *
     * @param array<string, mixed> $parameters
     * @return array<string, mixed>
     * @throws Unavailable
     */
    public function ask(string $ask, array $parameters = []): array
    {
        return self::decode($this->text($ask, $parameters));
    }

    /**
     * @param array<string, mixed> $parameters
     * @throws Unavailable
     */
    public function text(string $ask, array $parameters = []): string
    {
        if (!$this->isConfigured) {
            $problem = $this->extension->readingProblem();
            if ($problem !== null) {
                throw new Unavailable('extension', $problem);
            }
            $this->channel->open();
            $this->isConfigured = true;
        }
        if (!in_array($ask, self::WITHOUT_REFRESH, true)) {
            $this->refreshOnce();
            if ($this->refreshed instanceof Unavailable && !in_array($ask, self::DESPITE_AN_OUTAGE, true)) {
                throw $this->refreshed;
            }
        }

        $now = Carbon::now()->getTimestamp();
        $zone = ['name' => date_default_timezone_get(), 'offset' => (int) date('Z', $now)];

        return $this->send(['ask' => $ask, 'now' => $now, 'zone' => $zone, ...$parameters]);
    }

    /** @return list<string> Faults that left the numbers readable, but perhaps incomplete. */
    public function warnings(): array
    {
        return is_array($this->refreshed) ? $this->refreshed : [];
    }

    private function refreshOnce(): void
    {
        if ($this->refreshed === null) {
            try {
                $this->refreshed = Refreshed::from(self::decode($this->send(['ask' => 'refresh'])))->warnings;
            } catch (Unavailable $unavailable) {
                // The fault is remembered, or a page would wait for a hanging store once for each report.
                $this->refreshed = $unavailable;
            }
        }
    }

    /**
     * @param array<string, mixed> $request
     * @throws Unavailable
     */
    private function send(array $request): string
    {
        $answer = $this->channel->send($request);
        $kind = $answer[0] ?? 'unavailable';

        return $kind === 'ok'
            ? $answer[1] ?? ''
            : throw new Unavailable($kind, $answer[1] ?? (string) \queen_monitor_poll());
    }

    /** @return array<string, mixed> */
    private static function decode(string $answer): array
    {
        /** @var array<string, mixed> */
        return json_decode($answer, true, flags: JSON_THROW_ON_ERROR);
    }
}
