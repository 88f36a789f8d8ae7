<?php

declare(strict_types=1);

namespace QueenMonitor\Actions;

use Closure;
use Illuminate\Support\Carbon;
use Illuminate\Support\Facades\Log;
use QueenMonitor\Actions\Events\ActionTaken;
use QueenMonitor\Native\Reports;
use QueenMonitor\Native\Requests\AuditEntry;
use QueenMonitor\Native\Unavailable;
use QueenMonitor\Sources\Left;
use QueenMonitor\Text\Mask;
use QueenMonitor\Text\PlainText;

/** One action in the audit list. A store that is down never holds up the action: the log then has it. */
final class Entry
{
    private const SECONDS_AFTER_A_FAULT = 30;

    public readonly int $matched;

    public int $done = 0;

    /** Someone else took these between the preview and their turn. */
    public int $gone = 0;

    public readonly Left $left;

    /** What it did, once it has ended. */
    public string $message = '';

    /** Why it ended early. */
    public ?string $failure = null;

    public ?string $stoppedBy = null;

    /** Why it is not in the audit list. */
    public ?string $fault = null;

    /** @var ?Closure(): mixed */
    public ?Closure $afterEach = null;

    private ?int $startedAt = null;

    private float $nextWriteAt = 0.0;

    /** @param ?string $id Of an entry that another process has begun. */
    public function __construct(
        public readonly Reports $reports,
        private readonly Plan $plan,
        public readonly string $by,
        public ?string $id = null,
    ) {
        $this->left = clone $plan->left;
        $this->matched = $plan->count + $plan->left->count;
    }

    /** For a change of the monitor's own, which has been made: it needs no preview, and is all or nothing. */
    public static function ofChange(Reports $reports, string $action, string $subject, string $by): self
    {
        $plan = Plan::ofOneStep($action, $subject, new Preview(''), static fn(): null => null, '');

        return $plan->carryOut(new self($reports, $plan, $by));
    }

    public function countDone(int $count = 1): void
    {
        $this->done += $count;
        $this->noteProgress();
    }

    public function countLeft(string $id, string $class, string $reason): void
    {
        $this->left->add($id, $class, $reason);
        $this->noteProgress();
    }

    /** Writes the entry at most once a second, however often it is called. */
    public function keepCurrent(): void
    {
        if (microtime(true) >= $this->nextWriteAt) {
            $this->write('running');
            $this->nextWriteAt = microtime(true) + ($this->fault === null ? 1 : self::SECONDS_AFTER_A_FAULT);
        }
    }

    public function end(): void
    {
        $isWhole = $this->failure === null && $this->stoppedBy === null;
        $this->gone = $isWhole ? max(0, $this->matched - $this->done - $this->left->count) : $this->gone;
        $state = match (true) {
            $this->failure !== null, $this->done === 0 && $this->left->count > 0 => 'failed',
            $isWhole => 'done',
            default => 'stopped',
        };
        $this->write($state);
        if ($this->fault !== null) {
            // Without its subject, which may quote a message that only the extension can mask.
            $line = PlainText::line(Mask::text(
                "Queen Monitor: {$this->plan->action} of {$this->done} by {$this->by}, {$state}.",
            ));
            rescue(static fn() => Log::warning($line), report: false);
        }
        rescue(fn() => event(
            new ActionTaken(
                $this->plan->action,
                $this->by,
                Mask::message($this->plan->subject),
                $this->done,
                $state,
                $this->id,
            ),
        ));
    }

    public function isComplete(): bool
    {
        return $this->failure === null && $this->stoppedBy === null && $this->left->count === 0;
    }

    /** @return list<string> */
    public function notes(): array
    {
        return array_values(array_filter([
            $this->failure,
            $this->stoppedBy === null ? null : "Stopped by {$this->stoppedBy}. The rest are as they were.",
            ...$this->left->inWords(),
            $this->gone === 0 ? null : 'Someone else had taken ' . number_format($this->gone) . ' of them meanwhile.',
        ]));
    }

    /**
     * What it did and did not do, for the person who asked.
     *
     * @throws Unavailable If it changed nothing.
     */
    public function result(): string
    {
        $text = implode(' ', array_filter([$this->message, ...$this->notes(), $this->fault]));

        return $this->done > 0
            ? $text
            : throw new Unavailable($this->failure === null ? 'invalid' : 'unavailable', $text);
    }

    private function noteProgress(): void
    {
        if ($this->id !== null && $this->plan->count > 1) {
            $this->reports->noteProgress(id: $this->id, done: $this->done, skipped: $this->left->count);
        }
        value($this->afterEach);
    }

    private function write(string $state): void
    {
        try {
            $recorded = $this->reports->recordAction(
                id: $this->id,
                entry: new AuditEntry(
                    action: $this->plan->action,
                    by: $this->by,
                    subject: $this->plan->subject,
                    matched: $this->matched,
                    done: $this->done,
                    skipped: $this->left->count,
                    state: $state,
                    notes: $this->notes(),
                    startedAt: $this->startedAt ??= Carbon::now()->getTimestamp(),
                ),
            );
            [$this->id, $this->fault] = [$recorded->id, null];
            $this->stoppedBy ??= $recorded->stoppedBy;
        } catch (Unavailable $fault) {
            $this->fault = "This is in the application's log, but not in the audit list. {$fault->getMessage()}";
        }
    }
}
