<?php

declare(strict_types=1);

namespace Tests\Failures;

use PHPUnit\Framework\Attributes\DataProviderExternal;
use PHPUnit\Framework\Attributes\TestWith;
use Tests\Support\Services;
use Tests\Support\TestCase;

final class FailuresTest extends TestCase
{
    #[DataProviderExternal(Services::class, 'everyStore')]
    public function testLikeFailuresAreOneGroupWithAFewSamplesAndNoPayload(string $store): void
    {
        $app = $this->app([...Services::storeEnv($store), 'QUEEN_MONITOR_HOSTNAME' => 'box-1']);
        $app->run('foreach (range(1, 20) as $n) App\Failures\Mishap::dispatch("throw", "Invoice $n is gone")->onQueue("bills");
            App\Failures\Mishap::dispatch("throw_other", "<error>x</error>\e[2J" . str_repeat("é", 5000))->onQueue("bills");
            App\Failures\Mishap::dispatch()->onQueue("bills")');
        $app->work('--queue=bills', '--tries=2');

        $report = $app->json('queen:failures');

        $this->assertCount(2, $report['groups']);
        [$many, $long] = $report['groups'];
        $this->assertSame(['App\Failures\Mishap', 'exception', 'RuntimeException', 'Invoice … is gone', 40, 20], [
            $many['class'],
            $many['cause'],
            $many['exception'],
            $many['message'],
            $many['count'],
            $many['failed'],
        ]);
        $this->assertMatchesRegularExpression('~^app/Failures/Mishap.php:\d+$~', $many['place']);
        $this->assertCount(3, $many['samples']);
        $sample = $many['samples'][0];
        $this->assertSame([2, 'failed', 'bills', 'box-1'], [
            $sample['attempt'],
            $sample['outcome'],
            $sample['queue'],
            $sample['host'],
        ]);
        $this->assertSame(
            1,
            $app->run("return DB::table('failed_jobs')->where('uuid', '{$sample['job_id']}')->count()"),
        );
        $this->assertGreaterThan(1 << 20, $sample['memory_bytes']);
        $this->assertLessThanOrEqual(300, strlen($long['message']));
        $this->assertStringNotContainsString('card 4242', json_encode($report));

        $text = $app->artisan('queen:failures')->succeeded()->output();
        $this->assertStringContainsString('40 x App\Failures\Mishap: RuntimeException', $text);
        $this->assertStringContainsString('<error>x</error>', $text);
        $this->assertStringNotContainsString("\e", $text);
    }

    #[TestWith(['memory', 'out_of_memory', 'out of memory (Allowed memory size'])]
    #[TestWith(['fatal', 'fatal', 'fatal error (Cannot redeclare class App'])]
    #[TestWith(['exit', 'exit', 'the job called exit()'])]
    #[TestWith(['kill', 'killed', 'the worker was killed'])]
    #[TestWith(['hold', 'timeout', 'timeout'])]
    public function testTooManyAttemptsShowsWhatEndedTheEarlierOne(string $how, string $cause, string $words): void
    {
        $app = $this->app(['DB_QUEUE_RETRY_AFTER' => 0]);
        $app->run("App\\Failures\\Mishap::dispatch('{$how}')");
        $app->work('--tries=2', $how === 'hold' ? '--timeout=1' : '--timeout=60');
        $app->work('--tries=1');

        $groups = array_column($app->json('queen:failures')['groups'], null, 'cause');

        $this->assertEqualsCanonicalizing([$cause, 'exhausted'], array_keys($groups));
        $this->assertStringContainsString($words, $groups['exhausted']['explanation']);
        $this->assertStringContainsString($words, $app->artisan('queen:failures')->output());
    }

    #[TestWith(['at once'])]
    #[TestWith(['bit by bit'])]
    public function testAFailedMethodThatExhaustsMemoryEndsTheJobForGoodAndBothAreShown(string $how): void
    {
        $app = $this->app()->write('app/Undo.php', <<<'PHP'
            <?php namespace App;
            class Undo extends Failures\Mishap {
                function failed() {
                    ini_set('memory_limit', '64M');
                    while (true) $this->list = [$this->list ?? 0, str_repeat('x', $this->privateData === 'at once' ? 100 << 20 : 200)];
                }
                public $list;
            }
            PHP);
        $app->run("App\\Undo::dispatch('throw', 'The carrier refused', '{$how}')");
        $app->work('--tries=2');

        $this->assertEquals(['App\Undo' => ['retried' => 1, 'failed' => 1]], $app->outcomes());
        $group = array_column($app->json('queen:failures')['groups'], null, 'cause')['out_of_memory'];
        foreach ([[], ["--job={$group['samples'][0]['job_id']}"]] as $options) {
            $this->assertMatchesRegularExpression(
                '/died in failed\(\).*RuntimeException.{2}The carrier refused/',
                $app->artisan('queen:failures', ...$options)->output(),
            );
        }
        $this->assertSame([0, 0], $app->run('return [DB::table("jobs")->count(), DB::table("failed_jobs")->count()]'));
    }

    public function testAJobStillRunningPastRetryAfterIsShownWithBothAttempts(): void
    {
        $app = $this->app(['DB_QUEUE_RETRY_AFTER' => 1]);
        $app->run('App\Failures\Mishap::dispatch("hold")');
        $first = $app->start('queue:work', '--stop-when-empty', '--timeout=0');
        $this->eventually(static fn() => is_file("{$app->path}/storage/holding"));
        $group = $this->eventually(static fn() => $app->work()
            ? $app->json('queen:failures')['groups'][0] ?? false
            : false);
        $this->assertMatchesRegularExpression(
            '/Attempt 1 is still running .* past retry_after/',
            $group['explanation'],
        );

        // An attempt counts as past retry_after only once it has lasted that long.
        sleep(1);
        $app->write('storage/let-go', '');
        $first->wait();

        $this->assertMatchesRegularExpression(
            '/Attempt 1 succeeded .* retry_after/',
            $app->json('queen:failures')['groups'][0]['explanation'],
        );
        $this->assertMatchesRegularExpression(
            '/ 1 .*processed .*ran past retry_after.*\n.* 2 .*failed .*attempted too many times/',
            $app->artisan('queen:failures', "--job={$group['samples'][0]['job_id']}")->succeeded()->output(),
        );
    }
}
