<?php

declare(strict_types=1);

namespace Tests\Bridge\Failures;

use Tests\Bridge\Support\InOneProcess;
use Tests\Support\TestCase;

final class FailuresTest extends TestCase
{
    use InOneProcess;

    public function testABareFailIsToldFromAnException(): void
    {
        $app = $this->app();
        $app->run('App\Failures\Mishap::dispatch("give_up")');
        $app->work();

        [$group] = $app->json('queen:failures')['groups'];

        $this->assertSame(['manual', 'the job called fail()', 1], [
            $group['cause'],
            $group['summary'],
            $group['failed'],
        ]);
        $this->assertStringStartsWith('app/Failures/Mishap.php:', $group['place']);
    }

    public function testASuccessAfterQueueRetryEndsTheJobsStory(): void
    {
        $app = $this->app();
        $app->run('App\Failures\Mishap::dispatch("throw_until_mended")');
        $app->work();
        $job = $app->run('return DB::table("failed_jobs")->value("uuid")');

        $app->write('storage/mended', '')->artisan('queue:retry', 'all')->succeeded();
        $app->work();

        $attempts = $app->json('queen:failures', "--job={$job}")['attempts'];
        $this->assertSame(['failed', 'processed'], array_column($attempts, 'outcome'));
    }

    public function testMessagesCanBeTurnedOff(): void
    {
        $app = $this->app(['QUEEN_MONITOR_FAILURE_MESSAGES' => 'false']);
        $app->run('App\Failures\Mishap::dispatch("throw", "Private words")');
        $app->work();

        $report = $app->json('queen:failures');

        $this->assertSame('RuntimeException', $report['groups'][0]['exception']);
        $this->assertStringNotContainsString('Private words', json_encode($report));
    }

    public function testTheWindowLeavesOutOlderFailuresAndABadOneIsRefused(): void
    {
        $app = $this->app();
        $app->run('App\Failures\Mishap::dispatch("throw")');
        $app->work();
        $app->write('routes/console.php', '<?php Illuminate\Support\Carbon::setTestNow(now()->addHours(2));');

        $this->assertStringContainsString(
            'No attempt went wrong in the last 1h',
            $app->artisan('queen:failures')->output(),
        );
        $this->assertCount(1, $app->json('queen:failures', '--window=6h')['groups']);
        $refused = $app->artisan('queen:failures', '--window=soon');
        $this->assertSame(1, $refused->exitCode);
        $this->assertStringContainsString('1h, 6h, 24h, 7d or 30d', $refused->text());
    }
}
