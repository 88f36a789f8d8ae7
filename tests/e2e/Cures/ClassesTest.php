<?php

declare(strict_types=1);

namespace Tests\Cures;

use PHPUnit\Framework\Attributes\Group;
use Tests\Counting\Jobs;
use Tests\Dashboard\Visitor;
use Tests\Support\App;
use Tests\Support\Process;
use Tests\Support\TestCase;

/** Leaks and hangs, on workers whose memory and signals are real. */
final class ClassesTest extends TestCase
{
    private const GARBAGE = 'for ($n = 0; $n < 1500; $n++) { $a = new \stdClass; $a->self = $a; $a->text = str_repeat("x", 900); }';
    private const LEAK = 'static $all = []; $all[] = str_repeat("x", 1 << 20);';

    public function testAClassThatLeaksBesideItsGarbageIsNamedUntilItIsMendedAndRestarted(): void
    {
        $app = $this->app();
        $classes = [Jobs::write($app, 'Leaks', self::LEAK . self::GARBAGE), Jobs::write($app, 'Plain', '')];
        $this->push($app, $classes, 80);
        $this->assertSame(12, $app->work('--memory=96')->exitCode);

        [$finding] = $this->findings($app, 'leak', 1);
        $this->assertSame(['in_class', $classes[0]], [$finding['cause'], $finding['class']]);
        $this->assertMatchesRegularExpression('/leaks (0\.[7-9]\d?|1|1\.1) MB a job/', $finding['title']);
        $this->assertStringContainsString('why 1 worker stopped for memory', $finding['message']);

        Jobs::write($app, 'Leaks', self::GARBAGE);
        $app->sharesCompiledScripts = false;
        // Starts and restarts are known to the second, and this worker has lived for less.
        sleep(2);
        preg_match('/php artisan ([\w:]+)/', $finding['cure'], $command);
        $app->artisan($command[1])->succeeded();
        $app->work('--memory=96')->succeeded();
        $this->findings($app, 'leak', 0);
        $this->assertSame(array_fill_keys($classes, ['processed' => 80]), $app->outcomes());
    }

    public function testAListenerThatLeaksIsBetweenJobsAndNoClassIsBlamed(): void
    {
        $app = $this->app(['QUEEN_MONITOR_RELEASE' => 'v1']);
        $app->write('routes/console.php', '<?php Queue::before(function () { ' . self::LEAK . ' });');
        $class = Jobs::write($app, 'Plain', '$this->with = str_repeat("x", 200_000);');
        $this->push($app, [$class], 15);
        $app->work()->succeeded();

        [$finding] = $this->findings($app, 'leak', 1);
        $this->assertSame(['between_jobs', null], [$finding['cause'], $finding['class']]);
        $this->assertStringContainsString('Queue::before', $finding['cure']);
        $this->assertStringContainsString(
            'A leak between jobs',
            (new Visitor($app->serve()))->get('/queen/workers')->text('#stops'),
        );

        $app->write('routes/console.php', '<?php')->env(['QUEEN_MONITOR_RELEASE' => 'v2']);
        $app->sharesCompiledScripts = false;
        $this->push($app, [$class], 15);
        $app->work()->succeeded();
        $this->findings($app, 'leak', 0);
    }

    #[Group('release')]
    public function testThePrintedLineTellsALeakFromAnothersGarbage(): void
    {
        $app = $this->app(['QUEEN_MONITOR_RELEASE' => 'v1']);
        $classes = [
            Jobs::write($app, 'Leaks', self::LEAK . self::GARBAGE),
            Jobs::write($app, 'Litters', self::GARBAGE),
        ];
        $this->push($app, $classes, 30);
        $app->work()->succeeded();
        [$finding] = $this->findings($app, 'leak', 1);
        $this->assertSame(['unclear', null], [$finding['cause'], $finding['class']]);

        $this->boot($app, $finding['cure']);
        $this->push($app, $classes, 30);
        $app->work()->succeeded();
        $this->assertSame($classes[0], $this->findings($app, 'leak', 1)[0]['class']);
    }

    #[Group('release')]
    public function testThePrintedLineFreesGarbageThatFillsAWorker(): void
    {
        $app = $this->app(['QUEEN_MONITOR_RELEASE' => 'v1']);
        $class = Jobs::write(
            $app,
            'Litters',
            '$a = new \stdClass; $a->self = $a; $a->text = str_repeat("x", 3 << 20);',
        );
        $this->push($app, [$class], 60);
        $this->assertSame(12, $app->work('--memory=64')->exitCode);
        [$finding] = $this->findings($app, 'leak', 1);
        $this->assertStringContainsString('garbage in cycles', $finding['message']);

        $this->boot($app, $finding['cure']);
        $app->work('--memory=64')->succeeded();
        $this->findings($app, 'leak', 0);
        $this->assertSame([$class => ['processed' => 60]], $app->outcomes());
    }

    #[Group('release')]
    public function testThePrintedKillEndsAJobPastItsTimeoutAndTheJobRunsAgain(): void
    {
        $app = $this->app(['DB_QUEUE_RETRY_AFTER' => 3]);
        $class = Jobs::write(
            $app,
            'Hangs',
            'if ($this->attempts() === 1) { $pair = stream_socket_pair(STREAM_PF_UNIX, STREAM_SOCK_STREAM, 0); stream_set_timeout($pair[0], 600); fread($pair[0], 1); }',
        );
        $this->push($app, [$class], 1);
        $worker = $app->start('queue:work', '--timeout=1', '--tries=2');
        [$finding] = $this->eventually(fn() => $this->findings($app, 'long_running', 1));
        $this->assertSame('past_timeout', $finding['cause']);

        preg_match('/kill -9 \d+/', $finding['cure'], $command);
        Process::run(['sh', '-c', $command[0]])->succeeded();
        $worker->wait();
        Jobs::drain($app, '--tries=2');
        $this->findings($app, 'long_running', 0);
        $this->assertEquals([$class => ['processed' => 1, 'crashed' => 1]], $app->outcomes());
    }

    private function boot(App $app, string $cure): void
    {
        $app->write('routes/console.php', '<?php ' . strstr($cure, 'Queue::after(fn'));
        $app->env(['QUEEN_MONITOR_RELEASE' => 'v2'])->sharesCompiledScripts = false;
    }

    private function push(App $app, array $classes, int $rounds): void
    {
        $pushes = implode('', array_map(static fn($class) => "Queue::push(new {$class});", $classes));
        $app->run("DB::transaction(function () { foreach (range(1, {$rounds}) as \$n) { {$pushes} } })");
    }

    private function findings(App $app, string $kind, int $count): array
    {
        $findings = json_decode($app->artisan('queen:status', '--json')->output(), true)['findings'];
        $findings = array_values(array_filter($findings, static fn($finding) => $finding['kind'] === $kind));
        $this->assertCount($count, $findings, json_encode($findings));

        return $findings;
    }
}
