<?php

declare(strict_types=1);

namespace QueenMonitor\Doctor;

use Illuminate\Database\Connection;
use Illuminate\Queue\Failed\FailedJobProviderInterface;
use Illuminate\Support\Carbon;
use QueenMonitor\Native\Requests\OldFailedJobs;
use QueenMonitor\Servers\BoundedDatabase;
use QueenMonitor\Servers\Unanswered;

/** Counts the jobs that failed over a week ago. */
final readonly class FailedJobFacts
{
    public function __construct(
        private BoundedDatabase $databases,
    ) {}

    /**
     * Null for a driver that cannot count them cheaply.
     *
     * @throws Unanswered
     */
    public function gather(): ?OldFailedJobs
    {
        $cutoff = Carbon::now()->subWeek();

        return match (config('queue.failed.driver')) {
            'database', 'database-uuids' => $this->databases->use(
                (string) config('queue.failed.database'),
                static fn(Connection $database): OldFailedJobs => self::inTable($database, $cutoff),
            ),
            'file' => self::inFile($cutoff),
            default => null,
        };
    }

    private static function inTable(Connection $database, Carbon $cutoff): OldFailedJobs
    {
        $table = (string) config('queue.failed.table');
        $old = $database->table($table)->where('failed_at', '<', $cutoff);

        return $database->getSchemaBuilder()->hasTable($table)
            ? new OldFailedJobs($old->count(), (string) $old->min('failed_at'))
            : new OldFailedJobs(0, '', missingTable: $table);
    }

    private static function inFile(Carbon $cutoff): OldFailedJobs
    {
        /** @var FailedJobProviderInterface $failer */
        $failer = app('queue.failer');
        $old = collect($failer->all())->where('failed_at_timestamp', '<', $cutoff->getTimestamp());

        return new OldFailedJobs($old->count(), (string) $old->min('failed_at'));
    }
}
