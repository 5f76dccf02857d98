"""Run ROS 1's master, robot_state_publisher and RViz. It needs the system's Python, and a network of its own.

Arguments: a URDF, an RViz configuration, and joint positions as JSON. It prints the published transforms as one line
of JSON, and stops the nodes when its input closes.
"""

import json
import os
import socket
import subprocess
import sys
import time
from contextlib import ExitStack
from pathlib import Path

import rosgraph
import rospy
from sensor_msgs.msg import JointState
from tf2_msgs.msg import TFMessage


def wait_for(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline, "the nodes did not answer"
        time.sleep(0.1)


def main(urdf, view, positions):
    # roscpp's XML-RPC server binds to every interface, whatever ROS_IP says.
    assert [name for _, name in socket.if_nameindex() if name != "lo" and is_up(name)] == [], "run it under unshare"
    subprocess.run(["ip", "link", "set", "lo", "up"], check=True)
    os.environ.update(ROS_MASTER_URI="http://127.0.0.1:11311", ROS_IP="127.0.0.1", ROS_HOSTNAME="127.0.0.1")
    with ExitStack() as stack:

        def start(*command):
            process = stack.enter_context(subprocess.Popen(command, stdout=sys.stderr))
            stack.callback(process.kill)

        start("rosmaster", "--core")
        wait_for(rosgraph.is_master_online)
        rospy.init_node("joints", disable_rosout=True, disable_signals=True)
        stack.callback(rospy.signal_shutdown, "done")
        rospy.set_param("robot_description", Path(urdf).read_text(encoding="utf-8"))
        start("stdbuf", "-oL", "/usr/lib/robot_state_publisher/robot_state_publisher")
        start("stdbuf", "-oL", "rviz", "--display-config", view, "--splash-screen", "")
        frames = {}

        def hear(message, topic):
            for each in message.transforms:
                p, q = each.transform.translation, each.transform.rotation
                frames[each.child_frame_id] = [each.header.frame_id, [p.x, p.y, p.z], [q.x, q.y, q.z, q.w]]
            silent.discard(topic)

        silent = {"tf", "tf_static"}
        for topic in tuple(silent):
            rospy.Subscriber(topic, TFMessage, hear, topic)
        publisher = rospy.Publisher("joint_states", JointState, queue_size=1)

        def publish(_):
            header = rospy.Header(stamp=rospy.Time.now())
            publisher.publish(header=header, name=list(positions), position=list(positions.values()))

        stack.callback(rospy.Timer(rospy.Duration(0.1), publish).shutdown)
        wait_for(lambda: not silent)
        print(json.dumps(frames), flush=True)
        sys.stdin.read()


def is_up(interface):
    return ",UP" in subprocess.check_output(["ip", "link", "show", interface], text=True)


if __name__ == "__main__":
    main(sys.argv[1], sys.argv[2], json.loads(sys.argv[3]))
