<?php
// Drives the native functions without Laravel.

require __DIR__ . '/attempts.inc';

function folder(): string
{
    static $folder = null;
    if ($folder === null) {
        $folder = getenv('HAZARD_FOLDER') ?: sys_get_temp_dir() . '/queen-monitor-phpt-' . bin2hex(random_bytes(4));
        $owner = getenv('HAZARD_FOLDER') ? 0 : getmypid();
        is_dir($folder) || mkdir($folder);
        register_shutdown_function(function () use ($folder, $owner) {
            if (getmypid() === $owner) {
                queen_monitor_worker_stopping(true);
                exec('rm -rf ' . escapeshellarg($folder));
            }
        });
    }

    return $folder;
}

function configure(?array $store = null): void
{
    $store ??= ['driver' => 'sqlite', 'path' => folder() . '/monitor.sqlite'];
    $settings = ['application' => 'test', 'folder' => folder(), 'store' => $store, 'failure_messages' => true];
    echo queen_monitor_configure(json_encode(['interface' => QUEEN_MONITOR_INTERFACE] + $settings));
}

function queenStore(string $url, array $broker = []): array
{
    $namespace = 'test-' . bin2hex(random_bytes(6));

    return ['driver' => 'queen', 'broker' => ['urls' => [$url]] + $broker, 'namespace' => $namespace, 'tags_namespace' => $namespace];
}

function redisStore(): array
{
    return ['driver' => 'redis', 'host' => '127.0.0.1', 'port' => (int) getenv('REDIS_PORT'), 'prefix' => uniqid('test-')];
}

function start(string $class): void
{
    $GLOBALS['open'][] = beginJob(new PlainJob(json_encode(['uuid' => uniqid(), 'job' => "{$class}@handle"])));
}

function finish(): void
{
    endJob(array_pop($GLOBALS['open']));
}

function ask(string $ask): array
{
    queen_monitor_ask('{"ask":"refresh"}');
    [$kind, $answer] = queen_monitor_ask(json_encode(['ask' => $ask]));

    return $kind === 'ok' ? json_decode($answer, true) : throw new RuntimeException($answer);
}

function showCounts(): void
{
    $classes = array_column(ask('jobs')['classes'], null, 'class');
    ksort($classes);
    foreach ($classes as $class => $counts) {
        echo "{$class}: {$counts['processed']} processed, {$counts['crashed']} crashed\n";
    }
}

function threads(): array
{
    return array_values(array_diff(glob('/proc/self/task/*'), ['/proc/self/task/' . getmypid()]));
}

function openFiles(string $pattern): array
{
    return preg_grep($pattern, array_map(fn ($link) => (string) @readlink($link), glob('/proc/self/fd/*')));
}

/** Runs `$work` in a forked child, which exits with what it returns. */
function inChild(callable $work): int
{
    $pid = pcntl_fork();

    return $pid === 0 ? exit((int) $work()) : $pid;
}

function ending(int $pid): string
{
    pcntl_waitpid($pid, $status);

    return pcntl_wifexited($status) ? 'exit ' . pcntl_wexitstatus($status) : 'signal ' . pcntl_wtermsig($status);
}

function waitUntil(callable $condition): void
{
    for ($deadline = time() + 60; !$condition(); usleep(2000)) {
        time() < $deadline || throw new RuntimeException('Waited in vain.');
    }
}

/** A new flush thread sends at once. It notes the send in the spool's lock file, and unlocks that when it is done. */
function waitForFirstSend(): void
{
    $noted = fn () => array_filter(glob(folder() . '/spool-*/sender.lock'), file_get_contents(...));
    waitUntil($noted);
    flock(fopen(current($noted()), 'r'), LOCK_EX);
}

/** Runs `$code` in a new PHP process that shares this one's folder. `$prefix` is shell words to put before it. */
function inProcess(string $code, string $prefix = ''): void
{
    $php = implode(' ', array_map('escapeshellarg', [PHP_BINARY, '-r', 'require $argv[1]; ' . $code, __FILE__]));
    passthru('export HAZARD_FOLDER=' . escapeshellarg(folder()) . "; {$prefix} timeout -s KILL 100 {$php} 2>&1", $exit);
    echo $exit === 0 ? '' : "The process ended with {$exit}.\n";
}

/** The prefix that gives a process one of the faults of faulty_disk.c. */
function faultyDisk(string $fault): string
{
    $library = folder() . '/faulty_disk.so';
    passthru(sprintf('cc -shared -fPIC -o %s %s', escapeshellarg($library), escapeshellarg(__DIR__ . '/faulty_disk.c')));

    return 'DISK_FAULT=' . escapeshellarg($fault) . ' LD_PRELOAD=' . escapeshellarg($library);
}

function runJobs(string $class, int $jobs): void
{
    for ($job = 0; $job < $jobs; $job++) {
        start($class);
        finish();
    }
}
