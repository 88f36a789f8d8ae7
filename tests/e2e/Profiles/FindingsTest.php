<?php

declare(strict_types=1);

namespace Tests\Profiles;

use Tests\Counting\Jobs;
use Tests\Dashboard\Visitor;
use Tests\Support\App;
use Tests\Support\TestCase;

final class FindingsTest extends TestCase
{
    public function testOnlyTheClassThatLeaksIsNamedAndItExplainsTheWorkersThatStop(): void
    {
        $app = $this->app();
        $app->write('routes/console.php', '<?php app()->scoped("scratch", fn () => new ArrayObject());');
        $classes = [
            Jobs::write($app, 'Leaks', 'static $all = []; $all[] = str_repeat("x", 2 << 20);'),
            Jobs::write($app, 'Peaks', 'strlen(str_repeat("x", 30 << 20));'),
            Jobs::write($app, 'Caches', 'static $table; $table ??= str_repeat("x", 9 << 20);'),
            Jobs::write($app, 'Replaces', 'static $last; $last = str_repeat("x", random_int(1, 3) << 20);'),
            Jobs::write($app, 'Scoped', 'app("scratch")[] = str_repeat("x", 3 << 20);'),
        ];
        $large = Jobs::write($app, 'Large', '');
        $pushes = implode('', array_map(static fn($class) => "Queue::push(new {$class});", $classes));
        $app->run("foreach (range(1, 12) as \$n) { {$pushes} Queue::push(new {$large}(str_repeat('x', 100_000))); }");
        $app->work('--memory=512')->succeeded();

        $title = 'App.Jobs.Leaks leaks (1\.[89]|2) MB a job';
        $this->assertMatchesRegularExpression(
            "/^{$title}$/",
            implode(array_column($this->findings($app, 'leak'), 'title')),
        );

        $app->run("foreach (range(1, 120) as \$n) Queue::push(new {$classes[0]})");
        $this->assertSame(12, $app->work('--memory=64')->exitCode);
        $this->assertStringContainsString(
            'why 1 worker stopped for memory',
            $this->findings($app, 'leak')[0]['message'],
        );
        $this->assertMatchesRegularExpression("/{$title}/", $app->artisan('queen:status')->output());
    }

    public function testAReleaseThatSlowsOneClassAndBreaksAnotherIsToldWithWhatGrew(): void
    {
        $app = $this->app([
            'QUEEN_MONITOR_SAMPLER_RATE' => 200,
            'QUEEN_NOTIFY_MAIL' => 'ops@example.test',
            'QUEEN_MONITOR_ALERT_FAILURES' => 0,
        ]);
        $app->write('routes/console.php', <<<'PHP'
            <?php
            Event::listen(fn (QueenMonitor\Alerts\Events\ReleaseRegressed $event) => file_put_contents(
                storage_path('notes'), "{$event->class} {$event->earlierRelease} {$event->release} {$event->measure}\n", FILE_APPEND));
            PHP);
        $releases = [
            'v1' => ['', ''],
            'v2' => ['(new \App\Profiles\Gateway)->compute(0.12);', 'if ($this->with % 2) throw new RuntimeException;'],
        ];
        foreach ($releases as $release => [$slows, $breaks]) {
            $app->env(['QUEEN_MONITOR_RELEASE' => $release]);
            $classes = [
                Jobs::write($app, 'Slows', "usleep(20_000); {$slows}"),
                Jobs::write($app, 'Breaks', $breaks),
                Jobs::write($app, 'Steady', 'usleep(40_000);'),
            ];
            $pushes = implode('', array_map(static fn($class) => "Queue::push(new {$class}(\$n));", $classes));
            $rare = Jobs::write($app, 'Rare', $slows);
            $app->run("foreach (range(1, 24) as \$n) { {$pushes} } Queue::push(new {$rare})");
            $app->work()->succeeded();
        }

        $findings = array_column($this->findings($app, 'regression'), 'message', 'title');
        ksort($findings);
        $this->assertSame(
            ['App\Jobs\Breaks fails more since release v2', 'App\Jobs\Slows is slower since release v2'],
            array_keys($findings),
        );
        $this->assertStringContainsString(
            '50% of 24 attempts went wrong, against 0% of 24 in release v1.',
            reset($findings),
        );
        $this->assertStringContainsString('App\Profiles\Gateway::compute grew from 0 ms to ', end($findings));
        $app->artisan('queen:check');
        $this->assertStringContainsString('Slows is slower since release v2', $app->log());
        $this->assertEqualsCanonicalizing(
            ['App\Jobs\Breaks v1 v2 failures', 'App\Jobs\Slows v1 v2 runtime'],
            explode("\n", trim($app->read('storage/notes'))),
        );
        $visitor = new Visitor($app->serve());
        $this->assertSame(
            'App\Profiles\Gateway::compute',
            $visitor->get('/queen/jobs/class?name=App/Jobs/Slows')->texts('#releases tbody th')[0],
        );
        $this->assertStringContainsString(
            'Slows is slower since release v2',
            $app->artisan('queen:profile', 'Slows')->output(),
        );
        $this->assertStringContainsString(
            'Too few to compare release v2 with v1',
            $visitor->get('/queen/jobs/class?name=App/Jobs/Rare')->text('#releases'),
        );
    }

    private function findings(App $app, string $kind): array
    {
        $findings = json_decode($app->artisan('queen:status', '--json')->output(), true)['findings'];

        return array_values(array_filter($findings, static fn($finding) => $finding['kind'] === $kind));
    }
}
