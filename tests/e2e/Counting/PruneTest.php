<?php

declare(strict_types=1);

namespace Tests\Counting;

use PHPUnit\Framework\Attributes\TestWith;
use Tests\Support\App;
use Tests\Support\Process;
use Tests\Support\Services;
use Tests\Support\TestCase;

final class PruneTest extends TestCase
{
    #[TestWith(['sqlite'])]
    #[TestWith(['redis'])]
    #[TestWith(['queen'])]
    public function testItForgetsAQueueAClassOrAConnectionAndNothingElse(string $store): void
    {
        $app = $this->workedApp(Services::storeEnv($store));

        $this->assertSame(
            ['series' => 2, 'attempts' => 3, 'failure_groups' => 1, 'queues' => 1, 'dry_run' => false],
            $app->json('queen:prune', '--queue=database:mail', '--force'),
        );
        $this->assertSame(
            ['App\Jobs\Good' => ['processed' => 1], 'App\Jobs\Other' => ['processed' => 1]],
            $app->outcomes(),
        );
        $this->assertSame([], $app->json('queen:failures')['groups']);
        $this->assertNotContains('mail', array_column($app->json('queen:queues')['queues'], 'queue'));

        $app->artisan('queen:prune', '--class=App/Jobs/Good', '--force')->succeeded();
        $this->assertSame(['App\Jobs\Other' => ['processed' => 1]], $app->outcomes('--window=30d'));

        $app->artisan('queen:prune', '--connection=data*', '--force')->succeeded();
        $app->run('App\Jobs\Good::dispatch()');
        $app->work();
        $this->assertSame(['App\Jobs\Good' => ['processed' => 1]], $app->outcomes());
    }

    public function testItTakesNamesAsTypedAndForgetsNothingWithoutConsent(): void
    {
        $app = $this->workedApp([]);
        $before = $app->outcomes();

        foreach (['\App\Jobs\Good::class', 'App\\\\Jobs\\\\Good', ' app/Jobs/Good.php ', '*Good'] as $class) {
            $this->assertSame(3, $app->json('queen:prune', "--class={$class}", '--dry-run')['attempts'], $class);
        }
        $this->assertSame(1, $app->json('queen:prune', '--queue=eu:reports', '--dry-run')['attempts']);
        $this->assertStringContainsString(
            'Nothing on record matches',
            $app->artisan('queen:prune', '--queue=redis:mail')->output(),
        );
        foreach ([
            'Name what to forget' => ['--force'],
            '--queue is empty' => ['--connection=database', '--queue=', '--force'],
            'Add --force' => ['--queue=mail', '--json'],
            'Nothing was changed' => ['--queue=mail'],
        ] as $words => $options) {
            $refused = $app->artisan('queen:prune', ...$options);
            $this->assertSame(1, $refused->exitCode, $words);
            $this->assertStringContainsString($words, $refused->text());
        }
        $this->assertSame($before, $app->outcomes());

        $agreed = Process::run([
            'sh',
            '-c',
            'echo yes | "$0" artisan queen:prune --queue=mail',
            PHP_BINARY,
        ], $app->path);
        $this->assertStringContainsString(
            'On record for queue "mail": 3 attempts in 2 series',
            $agreed->succeeded()->output(),
        );
        $this->assertSame([], $app->outcomes('--queue=mail'));
    }

    private function workedApp(array $env): App
    {
        $app = $this->app($env);
        [$good, $other] = [Jobs::write($app, 'Good', ''), Jobs::write($app, 'Other', '')];
        $bad = Jobs::write($app, 'Bad', 'throw new RuntimeException();');
        $app->run(
            "Queue::bulk([new {$good}(), new {$good}(), new {$bad}()], '', 'mail'); {$good}::dispatch(); Queue::pushOn('eu:reports', new {$other}())",
        );
        $app->work('--queue=mail,default,eu:reports');

        return $app;
    }
}
