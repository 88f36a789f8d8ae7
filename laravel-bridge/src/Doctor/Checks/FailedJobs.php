<?php

declare(strict_types=1);

namespace QueenMonitor\Doctor\Checks;

use Illuminate\Database\Connection;
use Illuminate\Queue\Failed\FailedJobProviderInterface;
use Illuminate\Support\Carbon;
use QueenMonitor\Doctor\Evidence;
use QueenMonitor\Doctor\Finding;
use QueenMonitor\Doctor\Level;
use QueenMonitor\Servers\BoundedDatabase;
use QueenMonitor\Servers\Unanswered;

final class FailedJobs implements Check
{
    private const OLD_DAYS = 7;

    public function __construct(
        private readonly BoundedDatabase $databases,
    ) {}

    public function examine(Evidence $evidence): iterable
    {
        $driver = config('queue.failed.driver');
        $cutoff = Carbon::now()->subDays(self::OLD_DAYS);

        if (in_array($driver, ['database', 'database-uuids'], true)) {
            $table = (string) config('queue.failed.table');
            try {
                $old = $this->oldInTable($table, $cutoff);
            } catch (Unanswered $fault) {
                yield new Finding(
                    'unchecked',
                    Level::Warning,
                    'Failed jobs cannot be read',
                    $fault->getMessage(),
                    $fault->cure,
                );

                return;
            }
            if ($old === null) {
                yield new Finding(
                    'failed_jobs_table',
                    Level::Warning,
                    'Failed jobs are lost',
                    "The table {$table} does not exist, so a failed job cannot be retried.",
                    'Run php artisan make:queue-failed-table if there is no such migration, then php artisan migrate.',
                );

                return;
            }
            [$count, $oldest] = $old;
        } elseif ($driver === 'file') {
            /** @var FailedJobProviderInterface $failer */
            $failer = app('queue.failer');
            $old = collect($failer->all())->where('failed_at_timestamp', '<', $cutoff->getTimestamp());
            [$count, $oldest] = [$old->count(), $old->min('failed_at')];
        } else {
            return;
        }

        yield $count === 0
            ? new Finding('old_failed_jobs', Level::Ok, 'No failed job is over a week old')
            : new Finding(
                'old_failed_jobs',
                Level::Warning,
                'Failed jobs are lying unread',
                number_format($count) . ' failed over ' . self::OLD_DAYS . " days ago, the oldest on {$oldest}.",
                'Read them with php artisan queen:failed, retry those that matter, and schedule queue:prune-failed --hours=168.',
            );
    }

    /**
     * @return array{int, mixed}|null How many, and when the oldest failed. Null if there is no such table.
     * @throws Unanswered
     */
    private function oldInTable(string $table, Carbon $cutoff): ?array
    {
        return $this->databases->use(
            (string) config('queue.failed.database'),
            static function (Connection $database) use ($table, $cutoff): ?array {
                $old = $database->table($table)->where('failed_at', '<', $cutoff);

                return $database->getSchemaBuilder()->hasTable($table) ? [$old->count(), $old->min('failed_at')] : null;
            },
        );
    }
}
