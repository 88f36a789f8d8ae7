<?php

declare(strict_types=1);

namespace QueenMonitor\Sources\Past;

use JsonSerializable;
use QueenMonitor\Native\Answers\MomentReport;
use QueenMonitor\Native\Answers\QueueThen;
use QueenMonitor\Native\Answers\RecordedMoment;
use QueenMonitor\Sources\Queues\Facts\QueueFact;
use QueenMonitor\Wording\HistoryNotices;

/** What waited and ran at a past moment. As JSON it is what stands beside a report of that moment. */
final readonly class Moment implements JsonSerializable
{
    public function __construct(
        public RecordedMoment $time,
        public MomentReport $report,
    ) {}

    /** In the shape of a queue that is measured now. */
    public static function fact(QueueThen $then): QueueFact
    {
        $backlog = $then->backlog;

        return new QueueFact(
            connection: $backlog->connection,
            queue: $backlog->queue,
            pending: $backlog->pending,
            delayed: $backlog->delayed,
            running: $backlog->reserved,
            oldestWaitSeconds: $backlog->oldestWaitSeconds,
            workers: $backlog->workers,
            workedAs: [[$backlog->connection, $backlog->queue]],
        );
    }

    /** @return list<string> What holds for all of it. */
    public function notes(): array
    {
        $coverage = $this->report->coverage;

        return [...$this->report->notes, ...($coverage === null ? [] : HistoryNotices::leftOut($coverage))];
    }

    /** @return list<string> With the name of each queue before what holds for it alone. */
    public function notesOfQueues(): array
    {
        $notes = [];
        foreach ($this->report->queues as $then) {
            foreach ($then->notes as $note) {
                $notes[] = "{$then->backlog->connection}:{$then->backlog->queue}: {$note}";
            }
        }

        return $notes;
    }

    /** @return array{at: string, words: string, notes: list<string>} */
    public function jsonSerialize(): array
    {
        return [
            'at' => $this->time->at,
            'words' => $this->time->words,
            'notes' => [...$this->notes(), ...$this->notesOfQueues()],
        ];
    }
}
