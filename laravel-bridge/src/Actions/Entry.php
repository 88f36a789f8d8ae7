<?php

declare(strict_types=1);

namespace QueenMonitor\Actions;

use Closure;
use Illuminate\Support\Carbon;
use Illuminate\Support\Facades\Log;
use QueenMonitor\Actions\Events\ActionTaken;
use QueenMonitor\Native\Reports;
use QueenMonitor\Native\Unavailable;
use QueenMonitor\Servers\Unanswered;
use QueenMonitor\Text\PlainText;
use Throwable;

/** One action in the audit list. A store that is down never holds up the action: the log then has it. */
final class Entry
{
    private const SECONDS_AFTER_A_FAULT = 30;

    public ?int $matched = null;

    public int $done = 0;

    public int $skipped = 0;

    /** @var list<string> */
    public array $notes = [];

    public ?string $stoppedBy = null;

    /** Why it is not in the audit list. */
    public ?string $fault = null;

    public int $startedAt;

    private float $nextWriteAt = 0.0;

    public function __construct(
        private readonly Reports $reports,
        public readonly string $action,
        public readonly string $by,
        public readonly string $subject,
        public ?string $id = null,
    ) {
        $this->startedAt = Carbon::now()->getTimestamp();
    }

    /**
     * For what is done in one step.
     *
     * @param Closure(): mixed $act
     * @return string Empty, or a sentence to add to the word of success.
     * @throws Unavailable
     */
    public function once(Closure $act): string
    {
        $this->matched = 1;
        try {
            $act();
        } catch (Throwable $fault) {
            $this->notes = [Unanswered::quote($fault)];
            $this->end('failed');

            throw new Unavailable('unavailable', "That could not be done: {$this->notes[0]}");
        }
        $this->done = 1;
        $this->end('done');

        return $this->fault === null ? '' : " {$this->fault}";
    }

    /** Call it as often as is convenient. It writes once a second. */
    public function keepCurrent(): void
    {
        if (microtime(true) >= $this->nextWriteAt) {
            $this->write('running');
            $this->nextWriteAt = microtime(true) + ($this->fault === null ? 1 : self::SECONDS_AFTER_A_FAULT);
        }
    }

    public function end(string $state): void
    {
        $this->write($state);
        if ($this->fault !== null) {
            // Without its subject, which only the extension can mask.
            $line = PlainText::line("Queen Monitor: {$this->action} of {$this->done} by {$this->by}, {$state}.");
            rescue(static fn() => Log::warning($line), report: false);
        }
        rescue(fn() => event(
            new ActionTaken($this->action, $this->by, $this->subject, $this->done, $state, $this->id),
        ));
    }

    private function write(string $state): void
    {
        try {
            $recorded = $this->reports->recordAction([
                'id' => $this->id,
                'entry' => [
                    'action' => $this->action,
                    'by' => $this->by,
                    'subject' => $this->subject,
                    'matched' => $this->matched,
                    'done' => $this->done,
                    'skipped' => $this->skipped,
                    'state' => $state,
                    'notes' => $this->notes,
                    'started_at' => $this->startedAt,
                ],
            ]);
            [$this->id, $this->fault] = [$recorded->id, null];
            $this->stoppedBy ??= $recorded->stoppedBy;
        } catch (Unavailable $fault) {
            $this->fault = "This is in the application's log, but not in the audit list. {$fault->getMessage()}";
        }
    }
}
