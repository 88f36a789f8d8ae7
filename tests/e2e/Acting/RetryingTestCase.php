<?php

declare(strict_types=1);

namespace Tests\Acting;

use Tests\Support\App;

abstract class RetryingTestCase extends ActingTestCase
{
    /** Has every command of the application begin with these statements. */
    protected static function booting(App $app, string $statements): App
    {
        return $app->write('routes/console.php', "<?php use App\\Acting\\StandIns; {$statements};");
    }

    /** @return array{int, list<string>} How many were retried, and why each of the others was not. */
    protected static function retryAll(App $app): array
    {
        $result = self::answer($app, 'queen:retry', '--all', '--force');

        return [$result['retried'], array_column($result['skipped_jobs'], 'reason')];
    }

    /** @return list<string> The reasons that a preview of all failed jobs knows, oldest job first. */
    protected static function foreseen(App $app): array
    {
        return $app->run(<<<'PHP'
            [$jobs, $reports] = [app(QueenMonitor\Sources\FailedJobs\FailedJobs::class), app(QueenMonitor\Native\Reports::class)];
            $lot = array_map(fn ($id) => $jobs->find($reports, $id), array_reverse(app('queue.failer')->ids()));
            return array_values(app(QueenMonitor\Actions\FailedJobs\Retrying\Retrier::class)->obstacles($lot))
            PHP);
    }

    /** @param list<string> $parts One for each reason. */
    protected function assertReasons(array $parts, array $reasons): void
    {
        $this->assertCount(count($parts), $reasons, implode("\n", $reasons));
        array_map($this->assertSays(...), $reasons, $parts);
    }

    /** @param list<string> $parts One for each job that is left. */
    protected function assertRetries(App $app, int $retried, array $parts = []): void
    {
        [$count, $reasons] = self::retryAll($app);
        $this->assertReasons($parts, $reasons);
        $this->assertSame($retried, $count);
    }
}
