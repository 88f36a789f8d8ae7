<?php

declare(strict_types=1);

namespace Tests\Counting;

use Tests\Dashboard\Visitor;
use Tests\Support\Process;
use Tests\Support\Testbed;
use Tests\Support\TestCase;

final class ReleasesTest extends TestCase
{
    private const NAME = 'return app(QueenMonitor\Settings\Release::class)->name';

    public function testAttemptsWorkersAndChartsShowTheRelease(): void
    {
        $app = $this->app(['QUEEN_MONITOR_RELEASE' => '<b>v1</b>']);
        $old = $app->start('queue:work', '--queue=idle');
        $this->eventually(fn() => $this->assertSame('<b>v1</b>', $app->json('queen:workers')['release']));

        $commit = sha1('next');
        $short = substr($commit, 0, 8);
        $app->env(['QUEEN_MONITOR_RELEASE' => $commit])->run('App\Failures\Mishap::dispatch("throw")');
        $new = $app->start('queue:work');
        $sample = $this->eventually(static fn() => $app->json('queen:failures')['groups'][0]['samples'][0] ?? false);

        $this->assertSame($commit, $sample['release']);
        $this->assertStringContainsString("release {$short}", $app->artisan('queen:failures')->output());
        $outdated = array_column($app->json('queen:workers')['workers'], 'is_outdated', 'pid');
        $this->assertEquals([$old->pid => true, $new->pid => false], $outdated);
        $table = $app->artisan('queen:workers')->output();
        $this->assertStringContainsString('<b>v1</b> (old)', $table);
        $this->assertStringContainsString("1 worker still runs an older release than {$short}", $table);

        $visitor = new Visitor($app->serve());
        $rows = preg_grep('/Old release/', $visitor->get('/queen/workers')->texts('#workers tbody tr'));
        $this->assertMatchesRegularExpression("~^[^|]*pid {$old->pid}[^|]*<b>v1</b>[^|]*$~", implode('|', $rows));
        foreach (['1h', '30d'] as $window) {
            $this->assertCount(2, $visitor->get("/queen?window={$window}")->texts('#chart-throughput .mark.release'));
            $this->assertStringContainsString("Release {$short}", $visitor->body);
        }
        $this->assertCount(30, $visitor->texts('#chart-throughput .slot'));
        $this->assertStringContainsString('attempts per day', $visitor->text('#chart-throughput h2'));
        $this->assertStringContainsString(
            $short,
            $visitor->get("/queen/failures/job?id={$sample['job_id']}")->text('#attempts'),
        );
    }

    public function testUnsetItIsWhatTheHostProvidesAlsoWithCachedConfig(): void
    {
        $app = $this->app();
        $this->assertNull($app->run(self::NAME));

        $releases = Testbed::folder() . '/releases';
        mkdir($releases);
        Process::run(['cp', '-rL', $app->path, "{$releases}/20260105093000"])->succeeded();
        $about = Process::run([
            PHP_BINARY,
            'artisan',
            'about',
            '--only=queen_monitor',
            '--json',
        ], "{$releases}/20260105093000");
        $this->assertStringContainsString('"release":"20260105093000"', $about->text());

        $app->processEnv = ['FORGE_DEPLOY_COMMIT' => 'from-forge', 'RENDER_GIT_COMMIT' => 'at-build-time'];
        $app->artisan('config:cache')->succeeded();
        $app->processEnv = [];
        $this->assertSame('from-forge', $app->run(self::NAME));

        $this->assertSame('from-file', $app->write('REVISION', "from-file\r\nmore\n")->run(self::NAME));
        foreach ([
            'deployment-01H' => ['FLY_IMAGE_REF' => 'images.example.test/shop:deployment-01H'],
            'at-run-time' => ['RENDER_GIT_COMMIT' => 'at-run-time'],
            'ours' => ['RENDER_GIT_COMMIT' => 'at-run-time', 'QUEEN_MONITOR_RELEASE' => 'ours'],
        ] as $name => $variables) {
            $app->processEnv = $variables;
            $this->assertSame($name, $app->run(self::NAME));
        }
    }
}
